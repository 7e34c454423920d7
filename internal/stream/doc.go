// Package stream defines events, subscriptions and watchdogs, and every rule that changes them.
//
// An [Event] is an entry in the log. A [Subscription] delivers selected events to one receiver, which is a webhook
// or a command, and each attempt to do so is a [Call]. A trigger is a subscription that creates cards instead.
// A [Watchdog] reports an expected event that does not arrive.
//
// The package is pure: it has no storage, network, clock or randomness. Each rule about a subscription is
// an [Action]. The caller loads the current state into a [Change], applies an action, and stores the result.
//
// To follow a call, read classify.go, which decides what a reply means, and then delivery_policy.go,
// which decides what happens next. The actions of people are in actions.go.
package stream
