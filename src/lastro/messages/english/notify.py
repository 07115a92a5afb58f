"""Webhooks."""

WORDING = {
    "webhook.not_a_url": "The webhook is not an `http` or `https` URL.",
    "webhook.unset": "The webhook needs the environment variable {variable:q}, which is not set.",
    "webhook.refused": "The message was not delivered: {host} answered HTTP {status}.",
    "webhook.unreachable": "The message was not delivered: {host} could not be reached ({cause}).",
    "webhook.in_the_clear": "A webhook's URL is a secret, and the lake keeps this file. Write it as `${{VARIABLE}}`.",
    "alert.left_out": "…and {count:n} more.",
    "alert.halted": "lastro: {table} halted",
    "alert.jumped": "lastro: {table} had an unusual load",
    "alert.rows": "Run {run}. The load has {bronze:row|rows}, {rejected:n} rejected. Silver has {silver:n}.",
    "alert.owner": "Owner: {owner}",
}
