package wire

import "time"

func unix(t time.Time) Unix { return Unix(t.Unix()) }

func unixOrNull(t time.Time) *Unix {
	if t.IsZero() {
		return nil
	}
	return new(unix(t))
}

// OrNull returns a pointer to value, or nil if it is the zero value.
func OrNull[T comparable](value T) *T {
	var zero T
	if value == zero {
		return nil
	}
	return &value
}

// OrZero returns what value points to, or the zero value if it is nil.
func OrZero[T any](value *T) T {
	if value == nil {
		var zero T
		return zero
	}
	return *value
}

// ConvertAll converts each item. It never returns nil, so an empty list is encoded as [].
func ConvertAll[From, To any](items []From, convert func(From) To) []To {
	list := make([]To, len(items))
	for i, item := range items {
		list[i] = convert(item)
	}
	return list
}

// OrEmpty returns a copy of list that is never nil, so that it is encoded as [] and not as null.
func OrEmpty[T any](list []T) []T {
	return append([]T{}, list...)
}
