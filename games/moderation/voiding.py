"""Voiding a cheat's rated games. Opponents get back what they lost, and the cheat's gains go."""

from uuid import UUID

from django.db import transaction
from django.db.models import Exists, OuterRef, Q
from django.utils import timezone

from engine.names import Status
from games.accounts.callers import lock_players
from games.accounts.erased_ids import find_holders
from games.common.enums import EventType, NotCounted
from games.events import outbox
from games.models import App, Game, Player, Rated, RatingChange, Standing, Voiding
from games.play.journal import Journal
from games.play.locking import lock_game
from games.ratings import ranks, tallies
from games.ratings.skills import POINTS_PER_MU
from games.runtime import due_work
from games.runtime.jobs import due_job

GAMES_AT_ONCE = 100


def void_player(app: App, player_id: str) -> None:
    for cheat in find_holders(app, player_id):
        void_games(cheat)


def void_games(cheat: Player) -> None:
    """A worker does it, since there may be thousands. No points are taken back twice."""
    now = timezone.now()
    Voiding.objects.update_or_create(player=cheat, defaults={"ordered_at": now, "due_at": now})
    continue_voiding.delay_on_commit(cheat.pk)


@due_job(Voiding)
def continue_voiding(player_pk: int) -> None:
    with due_work.claim(Voiding.objects.filter(pk=player_pk)) as order:
        if order is None:
            return
        # Deleting a game leaves its rating changes, and erasing a player leaves their seats.
        changes = order.player.rating_changes.filter(
            gain_removed=False, created_at__lte=order.ordered_at
        )
        # Voiding an opponent marks the game, and leaves that opponent's loss.
        unreturned = RatingChange.objects.filter(
            game_uuid=OuterRef("game__public_id"), loss_returned=False
        ).exclude(player=order.player)
        seats = order.player.seats.filter(
            ~Q(game__not_counted=NotCounted.VOIDED) | Exists(unreturned),
            game__rated=True,
            game__imported=False,
            game__status=Status.FINISHED,
            game__updated_at__lte=order.ordered_at,
        )
        games = {
            *changes.values_list("game_uuid", flat=True)[:GAMES_AT_ONCE],
            *seats.values_list("game__public_id", flat=True)[:GAMES_AT_ONCE],
        }
        for game_id in games:
            _void(game_id, order.player)
        if len(games) < GAMES_AT_ONCE:
            Voiding.objects.filter(pk=order.pk, ordered_at=order.ordered_at).delete()
        due_work.release(order)


def _void(game_id: UUID, cheat: Player) -> None:
    try:
        with lock_game(game_id) as journal:
            _void_stored(journal, cheat)
    except Game.DoesNotExist:
        _void_deleted(game_id, cheat)


def _void_stored(journal: Journal, cheat: Player) -> None:
    game, players = journal.game, {s.number: s.player for s in journal.seats if s.player}
    lock_players(*players.values())
    if game.not_counted != NotCounted.VOIDED:
        game.not_counted = NotCounted.VOIDED
        game.save(update_fields=["not_counted"])
        game.seats.update(rating_change=None)
        for number, player in players.items():
            _remove_from_tallies(player, tallies.read_share(game, number))
        journal.notify(EventType.GAME_VOIDED, [n for n in players if players[n] != cheat])
    _correct_ratings(game.public_id, cheat)


@transaction.atomic
def _void_deleted(game_id: UUID, cheat: Player) -> None:
    changes = RatingChange.objects.filter(game_uuid=game_id)
    lock_players(*Player.objects.filter(pk__in=changes.values("player")))
    if untouched := list(changes.filter(gain_removed=False, loss_returned=False)):
        for change in untouched:
            if change.share:
                _remove_from_tallies(change.player, change.share)
        opponents = [change.player_id for change in untouched if change.player != cheat]
        outbox.publish(cheat.app_id, EventType.GAME_VOIDED, opponents, {})
    _correct_ratings(game_id, cheat)


def _remove_from_tallies(player: Player, share: tallies.Share) -> None:
    for standing in Standing.objects.filter(player=player):
        tallies.remove(standing, share)
        standing.save(update_fields=["tallies"])


def _correct_ratings(game_id: UUID, cheat: Player) -> None:
    changes = RatingChange.objects.filter(game_uuid=game_id)
    gains = changes.filter(player=cheat, gain_removed=False)
    losses = changes.exclude(player=cheat).filter(loss_returned=False)
    standings = [
        standing
        for change in (gains | losses).select_related("player")
        for standing in _take_back(change, is_cheats=change.player_id == cheat.pk)
    ]
    gains.update(gain_removed=True)
    losses.update(loss_returned=True)
    ranks.relist(standings)
    for standing in standings:
        standing.save()


def _take_back(change: RatingChange, *, is_cheats: bool) -> list[ranks.Listed]:
    """Undo a cheat's gain or an opponent's loss. A finished season's table stays as it is."""
    undo = max if is_cheats else min
    overall = Standing.objects.get(player=change.player)
    if points := -undo(change.change, 0):
        RatingChange.objects.create(
            player=change.player,
            game_uuid=change.game_uuid,
            self_entered=False,
            rating=_add(overall, points),
            change=points,
            gain_removed=True,
            loss_returned=True,
        )
    in_ladder = ranks.select_unfrozen(change.player).filter(ladder=change.ladder_id).first()
    if in_ladder:
        _add(in_ladder, -undo(change.ladder_change or 0, 0))
    standings: list[ranks.Listed] = [overall, in_ladder] if in_ladder else [overall]
    # Between two cheats, the game may have been voided once already.
    if not change.voided:
        for standing in standings:
            standing.rated_games -= 1
    return standings


def _add(standing: Rated, points: int) -> int:
    standing.mu += points / POINTS_PER_MU
    standing.rating = max(0, (standing.rating or 0) + points)
    return standing.rating
