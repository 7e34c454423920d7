// Package health reports what is wrong with a board. It is pure: it has no storage, network or clock.
//
// It produces two lists. The attention list has an [Item] for each thing that has stopped and needs a person.
// A diagnosis has a [Problem] for each of those items, and also for outages and warnings, such as a full disk.
package health
