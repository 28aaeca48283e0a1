from django import template

from games.queries.operations import read_pulses, take_overview

register = template.Library()
register.simple_tag(take_overview)
register.simple_tag(read_pulses)
