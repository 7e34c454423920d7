package wire

import "encoding/json"

// Clearable is a field of a patch that can be left out, set, or cleared with null.
type Clearable[T any] struct {
	// Sent is false if the patch leaves the field out.
	Sent bool
	// Value is nil if the field was left out or is null.
	Value *T
}

// Set returns a field that sets a value, or clears the value if the pointer is nil.
func Set[T any](value *T) Clearable[T] {
	return Clearable[T]{Sent: true, Value: value}
}

// MarshalJSON writes the value or null. A field that was not set is left out by its omitzero tag.
func (c Clearable[T]) MarshalJSON() ([]byte, error) {
	return json.Marshal(c.Value)
}

// UnmarshalJSON marks the field as sent, because encoding/json calls it only for a key that is present.
func (c *Clearable[T]) UnmarshalJSON(data []byte) error {
	c.Sent = true
	return json.Unmarshal(data, &c.Value)
}

// applyTo writes the field to a setting. Null resets the setting to its default.
func (c Clearable[T]) applyTo(setting *T, defaultValue T) {
	switch {
	case c.Value != nil:
		*setting = *c.Value
	case c.Sent:
		*setting = defaultValue
	}
}
