from games import access, present
from games.access import Caller
from games.queries.paging import slice_by_pk
from games.shapes.pages import PageQuery, Slice
from games.shapes.tickets import Ticket


def get_ticket(caller: Caller, ticket_id: str) -> Ticket:
    return present.ticket(access.find_ticket(caller, ticket_id))


def list_tickets(caller: Caller, query: PageQuery) -> Slice[Ticket]:
    return slice_by_pk(access.select_tickets(caller), query, present.ticket)
