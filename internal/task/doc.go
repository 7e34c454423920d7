// Package task defines cards, runs and profiles, and every rule that changes them.
//
// A card is a unit of work, and a run is one attempt at it. [Task] is a card as it is stored, and [Card] adds
// what is computed for display. A [Profile] says which command or coding agent runs a card.
//
// The package is pure: it has no storage, network, clock or randomness. Each rule is an [Action]. The caller
// loads the current state into a [Change], applies an action, and stores the new state with its events.
// The actions of people are in actions.go, settings.go and links.go, and those of workers in worker_actions.go.
//
// Two policies decide what follows a failed run:
//
//   - A card's retry policy, in retry.go, retries the card with backoff and blocks it at its failure limit.
//   - A profile's circuit breaker, in circuit_breaker.go, stops all of the profile's cards when the problem is
//     one that they share, such as a rate limit or an expired API key. Its state is a [Guard].
package task
