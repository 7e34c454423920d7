package tools

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"sync"
	"unicode/utf8"

	"andon/cli/client"
	"andon/internal/wire"
)

// pageBytes keeps a result within what each agent passes on whole: 25,000 tokens for Claude Code and Codex, and
// 40,000 characters for Gemini CLI. A token is at least one byte.
const pageBytes = 24_000

const pageDoc = "The page to show, if the card has several. The first, which is the default, says how many."

// cardReader serves kanban_show. It gives a model its card as text, a page at a time.
type cardReader struct {
	client client.Client

	mu sync.Mutex
	// pages holds the card as it was when its first page was read, so that a new comment does not shift the others.
	pages []string
}

func (r *cardReader) readPage(ctx context.Context, arguments json.RawMessage) (string, error) {
	request := struct{ Page int }{Page: 1}
	decoder := json.NewDecoder(bytes.NewReader(arguments))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&request); err != nil {
		return "", fmt.Errorf("the only argument is page, which is a whole number: %w", err)
	}

	r.mu.Lock()
	defer r.mu.Unlock()
	if request.Page == 1 || r.pages == nil {
		reply, err := Call(ctx, r.client, wire.ShowTool, struct{}{})
		if err != nil {
			return "", err
		}
		var card wire.WorkerShow
		if err := json.Unmarshal(reply, &card); err != nil {
			return "", err
		}
		r.pages = paginate(withCommentsFirst(announce(card.NewComments), describeCard(card)))
		if len(card.NewComments) > 0 {
			request.Page = 1 // The comments now count as received, so the model must get the page that has them.
		}
	}

	n, last := request.Page, len(r.pages)
	switch {
	case n < 1 || n > last:
		return "", fmt.Errorf("page must be from 1 to %d", last)
	case last == 1:
		return r.pages[0], nil
	case n == last:
		return fmt.Sprintf("%s\n[Page %d of %d. This is the end.]", r.pages[n-1], n, last), nil
	default:
		const more = "%s\n[Page %d of %d. For the next, call kanban_show with page %d.]"
		return fmt.Sprintf(more, r.pages[n-1], n, last, n+1), nil
	}
}

// announce describes the new comments. The card has them too, so a long one is only pointed to.
func announce(comments []wire.Comment) string {
	return wire.DescribeNewComments(wire.ConvertAll(comments, func(c wire.Comment) wire.Comment {
		if len(c.Body) > pageBytes/8 {
			c.Body = "[It is long. Read it under Comments, which may be on a later page.]"
		}
		return c
	}))
}

// describeCard returns the card's context, followed by each text that the context had to shorten or leave out.
// A long body goes last, because the prompt had it, and the model is more likely to be looking for what is new.
func describeCard(card wire.WorkerShow) string {
	main := card.WorkerContext
	var ending string
	if body := strings.TrimRight(wire.OrZero(card.Task.Body), "\n"); len(body) > pageBytes/2 {
		main = strings.Replace(main, body, "[Its body is at the end.]", 1)
		ending = "\n## The card's body\n\n" + body + "\n"
	}
	return main + card.CutEntries + ending
}

// paginate splits a text into pages. It ends a page at a line break, unless that would leave it half empty.
func paginate(text string) []string {
	var pages []string
	for len(text) > pageBytes {
		end := strings.LastIndexByte(text[:pageBytes], '\n') + 1
		if end < pageBytes/2 {
			end = pageBytes
			for !utf8.RuneStart(text[end]) {
				end--
			}
		}
		pages = append(pages, text[:end])
		text = text[end:]
	}
	return append(pages, text)
}
