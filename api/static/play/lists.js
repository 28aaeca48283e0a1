/** Reading the API's lists in the ways that the screens want them. */

/** Every row of a list that has a cap. */
export async function listAll(api, path, signal) {
  const rows = [];
  for await (const row of api.list(path, {}, { signal })) rows.push(row);
  return rows;
}

/** The first pages of several queries, with each row once. */
export async function listFirst(api, path, queries, signal) {
  const read = (query) => api.request("GET", path, query, { signal });
  const rows = (await Promise.all(queries.map(read))).flatMap(({ results }) => results);
  return [...new Map(rows.map((row) => [row.id, row])).values()];
}
