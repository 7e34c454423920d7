package templates

import "andon/internal/stream"

// outcomeIndicator is green only for an event that a receiver has accepted, or that a trigger has a card for.
func outcomeIndicator(d stream.Delivery) indicator {
	switch d.Outcome {
	case stream.OutcomeDelivered:
		return indicator{green, "✓", "Delivered"}
	case stream.OutcomeCardCreated:
		return indicator{green, "✓", "Card created"}
	case stream.OutcomeFailing:
		if d.Sub.Halt != "" {
			return indicator{red, "■", "Failed"}
		}
		return indicator{amber, "↻", "Failing"}
	case stream.OutcomeWaiting:
		return waitingIndicator(d.Sub)
	case stream.OutcomeDeadLetter:
		return indicator{red, "■", "Dead letter"}
	case stream.OutcomeDiscarded:
		return indicator{grey, "×", "Discarded"}
	case stream.OutcomePassedOver:
		return indicator{grey, "»", "Passed over"}
	case stream.OutcomeUnmatched:
		return indicator{grey, "○", "No match"}
	case stream.OutcomeBeforeStart, stream.OutcomeNotSelected:
		if d.Sub.IsTrigger {
			return indicator{grey, "○", "No card"}
		}
		return indicator{grey, "○", "Not sent"}
	default:
		return indicator{grey, "?", "Not recorded"}
	}
}

// waitingIndicator has the colour of whatever holds an event back.
func waitingIndicator(s stream.Status) indicator {
	ind := subscriptionIndicator(s)
	if ind.colour == green {
		ind = indicator{colour: blue, symbol: "◔"}
	}
	ind.label = "Waiting"
	return ind
}
