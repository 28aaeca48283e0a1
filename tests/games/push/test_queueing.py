from django.db import connection

from games.events.sequencing import sequence_all
from games.models import Event

MOST_PARAMETERS = 65_535


def test_events_may_concern_more_players_than_a_statement_has_parameters(backend, ada, heard):
    backend.start_game("bob", "ada")
    sequence_all()
    event = Event.objects.get(type="turn.started")
    [bob] = event.player_pks
    event.player_pks = [*range(bob + 1, bob + MOST_PARAMETERS + 1), bob]
    event.save()

    def refuse_as_postgresql_does(execute, sql, parameters, *more):
        assert len(parameters or ()) <= MOST_PARAMETERS
        return execute(sql, parameters, *more)

    with connection.execute_wrapper(refuse_as_postgresql_does):
        assert heard() == ["turn.started"]
