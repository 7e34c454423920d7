package templates

import (
	"context"
	"io"

	"github.com/a-h/templ"

	"andon/internal/access"
)

// RequestIDField is the hidden field in which every form has a random id.
const RequestIDField = "request_id"

type responseKey struct{}

// forResponders shows the controls in its children to responders too. All other controls are for operators only.
func forResponders() templ.Component {
	return templ.ComponentFunc(func(ctx context.Context, w io.Writer) error {
		children := templ.GetChildren(ctx)
		return children.Render(context.WithValue(templ.ClearChildren(ctx), responseKey{}, true), w)
	})
}

// canAct reports whether the user may use the controls at this place in a page. If not, they are left out.
func canAct(ctx context.Context) bool {
	if ctx.Value(responseKey{}) != nil {
		return access.May(ctx, access.Respond)
	}
	return isOperator(ctx)
}

func isOperator(ctx context.Context) bool {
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
