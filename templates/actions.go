package templates

import (
	"context"

	"github.com/a-h/templ"

	"andon/internal/access"
)

// RequestIDField is the hidden field in which every form has a random id.
const RequestIDField = "request_id"

// canAct reports whether the user may change anything. A viewer may not, and is shown no controls for it.
func canAct(ctx context.Context) bool {
	return access.May(ctx, access.Operate)
}

func withClass(names string) templ.Attributes {
	return templ.Attributes{"class": names}
}

// withConfirm has the browser ask a question before it sends a form. It is for actions that lose work or data.
func withConfirm(question string) templ.Attributes {
	return templ.Attributes{"hx-confirm": question}
}

// uploadAttrs are for a form that sends a file. An upload can be slow, so it has no timeout.
var uploadAttrs = templ.Attributes{"enctype": "multipart/form-data", "hx-config": "timeout:0"}
