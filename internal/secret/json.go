package secret

import (
	"encoding/json"
	"regexp"
)

var jsonScalar = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[-0-9][-+.0-9eE]*`)

// MaskJSON replaces every secret in a JSON value, however it is escaped there.
// Everything else is kept byte for byte, including the digits of numbers and the order of keys.
func (s Set) MaskJSON(value json.RawMessage) json.RawMessage {
	return jsonScalar.ReplaceAllFunc(value, func(scalar []byte) []byte {
		plain := string(scalar)
		_ = json.Unmarshal(scalar, &plain) // This fails for a number, which is then matched as it is written.
		masked := s.Mask(plain)
		if masked == plain {
			return scalar
		}
		quoted, _ := json.Marshal(masked)
		return quoted
	})
}
