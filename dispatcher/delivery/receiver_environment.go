package delivery

import (
	"andon/internal/config"
	"andon/internal/stream"
	"andon/internal/task"
)

// ReceiverEnvironment returns the variables with which a receiver would be started, as NAME=value pairs.
func ReceiverEnvironment(home config.Home, receiver task.Program) []string {
	c := caller{service: &Service{home: home}}
	return c.environment(receiver, stream.Subscription{})
}
