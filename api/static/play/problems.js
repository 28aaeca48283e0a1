/** Telling the player why the server said no. */

import { Problem } from "../client/index.js";
import { tellDuration, words } from "./words.js";

/** The set of codes may grow, so an unknown one is told in the server's own words. */
export function explain(problem) {
  const text = words.problems[problem.code];
  if (!text) return words.problems.unknown(problem instanceof Problem ? problem.message : "");
  const { params } = problem;
  const wait = params.retry_after && tellDuration(params.retry_after);
  return typeof text === "function" ? text({ ...params, wait }) : text;
}

/**
 * For `catch`. A code such as `forbidden` has another cause for each request, so `causes` gives
 * this request's own name for it, or a function of the problem's `params` that does.
 */
export function blame(causes) {
  return (problem) => {
    const cause = causes[problem.code] ?? problem.code;
    if (problem instanceof Problem) {
      problem.code = typeof cause === "function" ? cause(problem.params) : cause;
    }
    throw problem;
  };
}

export const blameName = blame({
  invalid_request: "bad_name",
  forbidden: (params) => ("until" in params ? "renamed" : "name_fixed"),
});

export const blameTable = blame({
  forbidden: ({ player }) => (player ? "guests_unrated" : "not_available"),
});

export const blameContest = blame({
  forbidden: ({ player }) => (player ? "guests_unrated" : "disqualified"),
});
