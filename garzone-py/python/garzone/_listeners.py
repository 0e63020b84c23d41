"""The listeners of an agent's configuration. They live in a list, where the collector can see them."""

from __future__ import annotations

from collections.abc import Callable

from ._convert import refuse_async

Listener = Callable[[str], object]


class Subscription:
    """Call it to stop listening."""

    def __init__(self, subscriptions: list[Subscription], listener: Listener) -> None:
        self._subscriptions = subscriptions
        self.listener = listener

    def __call__(self) -> None:
        if self in self._subscriptions:
            self._subscriptions.remove(self)


def subscribe(subscriptions: list[Subscription], listener: Listener) -> Subscription:
    subscription = Subscription(subscriptions, listener)
    subscriptions.append(subscription)
    return subscription


def notify(subscriptions: list[Subscription], change: str) -> None:
    """Tells every listener, even if one raises, and then raises the first exception."""
    raised = []
    for subscription in subscriptions.copy():
        try:
            refuse_async(subscription.listener(change))
        except Exception as error:
            raised.append(error)
    if raised:
        raise raised[0]
