"""Finding out whether a Redis that answers will also do what Kingdom asks of it."""

from django.conf import settings
from redis import AuthenticationError, RedisError, ResponseError
from redis.exceptions import ClusterCrossSlotError, ClusterDownError, MovedError, ReadOnlyError

from games.runtime import broker
from games.runtime.announcements import CHANNEL

_KEY = f"{settings.KINGDOM_REDIS_PREFIX}check"


def find_refusal() -> str | None:
    """Say why this Redis can't be used. One that is merely down is accepted."""
    client, channel = broker.get_redis(), f"{CHANNEL}:check"
    try:
        # These two keys lie in different slots of a cluster.
        client.exists(f"{_KEY}:a", f"{_KEY}:b")
        client.eval("return 0", 1, _KEY)
        for name in (CHANNEL, channel):
            with client.pubsub() as pubsub:
                pubsub.subscribe(name)
                pubsub.get_message(timeout=1)
        client.publish(channel, "")
        client.rpop(_KEY)
    except (ClusterCrossSlotError, ClusterDownError, MovedError):
        return "it runs in cluster mode, which Celery does not support"
    except ReadOnlyError:
        return None
    except (AuthenticationError, ResponseError) as error:
        return (
            f"it said {str(error)!r}. Kingdom needs its password, and the right to use the keys "
            f"and the channels that begin with {settings.KINGDOM_REDIS_PREFIX!r}"
        )
    except RedisError:
        return None
    return None
