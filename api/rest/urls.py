import re

from django.urls import URLPattern, re_path

from api.rest import (
    advice,
    apps,
    games,
    pictures,
    players,
    records,
    rules,
    standings,
    streams,
    tables,
    tickets,
    webhooks,
)
from api.views import ApiView


def route(path: str, view: type[ApiView]) -> URLPattern:
    """Match with or without a trailing slash, since a redirect would lose a POST's body."""
    pattern = re.sub(r"{(\w+)}", r"(?P<\1>[^/]+)", re.sub(r"\.", r"\\.", path))
    return re_path(f"^{pattern}/?$", view.as_view())


urlpatterns = [
    route("app", apps.AppView),
    route("guests", players.GuestsView),
    route("players", players.PlayersView),
    route("players/{player_id}", players.PlayerView),
    route("players/{player_id}/tokens", players.TokensView),
    route("players/{player_id}/export", players.ExportView),
    route("players/{player_id}/stats", standings.StatsView),
    route("leaderboard", standings.LeaderboardView),
    route("me", players.MeView),
    route("me/token", players.MyTokenView),
    route("games", games.GamesView),
    route("games/{game_id}", games.GameView),
    route("games/{game_id}/actions", games.ActionsView),
    route("games/{game_id}/log", games.LogView),
    route("games/{game_id}/stream", streams.StreamView),
    route("games/{game_id}/join", tables.JoinView),
    route("games/{game_id}/leave", tables.LeaveView),
    route("games/{game_id}/resign", tables.ResignView),
    route("games/{game_id}/abort", tables.AbortView),
    route("games/{game_id}/rematch", tables.RematchView),
    route("games/{game_id}/bots", tables.BotsView),
    route("games/{game_id}/seen", tables.SeenView),
    route("games/{game_id}/record", records.RecordView),
    route("games/{game_id}/hint", advice.HintView),
    route("games/{game_id}/review", advice.ReviewView),
    route("games/{game_id}/board.svg", pictures.BoardView),
    route("records", records.RecordsView),
    route("invites/{code}/join", tables.JoinByCodeView),
    route("tickets", tickets.TicketsView),
    route("tickets/{ticket_id}", tickets.TicketView),
    route("score", rules.ScoreView),
    route("rules", rules.RulesView),
    route("webhooks", webhooks.WebhooksView),
    route("webhooks/{webhook_id}", webhooks.WebhookView),
    route("webhooks/{webhook_id}/rotate", webhooks.RotateView),
    route("webhooks/{webhook_id}/test", webhooks.TestView),
    route("webhooks/{webhook_id}/redeliver", webhooks.RedeliverSinceView),
    route("webhooks/{webhook_id}/deliveries", webhooks.DeliveriesView),
    route("webhooks/{webhook_id}/deliveries/{delivery_id}/redeliver", webhooks.RedeliverOneView),
]
