package wire

import "andon/internal/stream"

// Notify is the body of a request to send notices to an address.
type Notify struct {
	URL      string            `json:"url" doc:"A webhook, an ntfy topic or a mailto: address."`
	Format   stream.Format     `json:"format,omitempty" doc:"By default, the one that the url shows, or else slack."`
	AllClear *bool             `json:"all_clear,omitempty" doc:"By default, true for every format but json."`
	Headers  map[string]string `json:"headers,omitzero" doc:"They replace any that are stored."`
}

// Request converts the body.
func (n Notify) Request() stream.NoticeRequest {
	return stream.NoticeRequest{URL: n.URL, Format: n.Format, AllClear: n.AllClear, Headers: n.Headers}
}
