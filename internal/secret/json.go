package secret

import (
	"encoding/json"
	"regexp"
)

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-0-9][-+.0-9eE]*`)

// MaskJSON replaces every secret in a JSON value, however it is escaped there.
// The rest keeps its digits and its order.
func (s Set) MaskJSON(value json.RawMessage) json.RawMessage {
	return jsonScalar.ReplaceAllFunc(value, func(scalar []byte) []byte {
		plain := string(scalar)
		_ = json.Unmarshal(scalar, &plain) // a number stays as it is written
		masked := s.Mask(plain)
		if masked == plain {
			return scalar
		}
		quoted, _ := json.Marshal(masked)
		return quoted
	})
}
