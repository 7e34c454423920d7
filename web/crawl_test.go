package web

import (
	"fmt"
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"

	"andon/internal/task"

	"golang.org/x/net/html"
)

func TestEveryLinkLeadsToWhatItNames(t *testing.T) {
	newFixture(t).signIn().crawl(7)
	newTroubledFixture(t).crawl(100)

	f := newHookFixture(t)
	f.alert(`{"type": "disk", "level": "high", "host": "db1"}`).want(200)
	must(f.store.Triggers.Fire(t.Context()))(t)
	f.runCard(task.Settings{}, 0, "")
	f.crawl(10)
}

// crawl follows every link from the board, in each role. Each must reach at least so many pages.
func (f *fixture) crawl(minPages int) {
	viewer := f.signedInAs(f.createToken("guest", "viewer"))
	browsers := map[string]*fixture{"an operator": f, "a responder": f.signedInAsResponder(), "a viewer": viewer}
	for role, browser := range browsers {
		if c := browser.crawlAs(role); len(c.visited) < minPages {
			f.t.Errorf("%s reached only %d pages", role, len(c.visited))
		}
	}
}

func (f *fixture) crawlAs(role string) crawler {
	c := crawler{f: f, role: role, pages: map[string]*crawledPage{}, visited: map[string]bool{}}
	c.visit(&url.URL{Path: "/"})
	return c
}

// crawler follows the links of the pages, and reports dead ends and words that run together.
type crawler struct {
	f    *fixture
	role string
	// pages holds every page that has been loaded, by its address.
	pages map[string]*crawledPage
	// visited holds the paths whose links have been checked, and each path with each name in a query.
	visited map[string]bool
}

type crawledPage struct {
	status int
	// url is where the page is, after any redirects.
	url *url.URL
	// root is nil for a download.
	root *html.Node
}

// visit checks a page's text and its links, and visits the pages that they lead to.
func (c *crawler) visit(address *url.URL) {
	page := c.load(address)
	if page.root == nil || page.status != http.StatusOK || !c.markVisited(page.url) {
		return
	}
	for node := range page.root.Descendants() {
		if words := joinedWords(node); words != "" {
			c.f.t.Errorf("for %s, %s lacks a space in %q", c.role, page.url, words)
		}
		href, isLink := attributeOf(node, "href")
		if !isLink || node.Data != "a" {
			continue
		}
		target := must(page.url.Parse(href))(c.f.t)
		if target.IsAbs() {
			continue // It leads to another site.
		}
		if strings.HasPrefix(page.url.Path, "/events") && target.Path == "/attention" {
			target.Fragment = "" // An event outlasts its item, and the attention page says so if the item has gone.
		}
		label := strings.TrimSpace(textOf(node))
		if fault := c.load(target).fault(label, target.Fragment); fault != "" {
			c.f.t.Errorf("for %s, the link %q on %s leads to %s, which %s", c.role, label, page.url, target, fault)
		}
		c.visit(target)
	}
}

// markVisited reports whether a page is the first with its path, or the first there with one of its filters.
// The combinations of filters are too many to visit.
func (c *crawler) markVisited(address *url.URL) bool {
	keys := []string{address.Path}
	if address.RawQuery != "" {
		keys = nil
	}
	for name := range address.Query() {
		keys = append(keys, address.Path+"?"+name)
	}
	before := len(c.visited)
	for _, key := range keys {
		c.visited[key] = true
	}
	return len(c.visited) > before
}

func (c *crawler) load(address *url.URL) *crawledPage {
	uri := address.RequestURI()
	if page, found := c.pages[uri]; found {
		return page
	}
	r := c.f.send("GET "+uri, "")
	page := &crawledPage{status: r.status, url: must(url.Parse(uri))(c.f.t)}
	if location := r.header.Get("Location"); location != "" {
		page = c.load(must(address.Parse(location))(c.f.t))
	} else if strings.HasPrefix(r.header.Get("Content-Type"), "text/html") {
		page.root = must(html.Parse(strings.NewReader(r.body)))(c.f.t)
	}
	c.pages[uri] = page
	return page
}

// hasCount matches the label of a link that promises some number of things.
var hasCount = regexp.MustCompile(`\b\d+\b`)

// fault says why the page is a dead end for a link, or returns "" if it is not.
func (p *crawledPage) fault(label, fragment string) string {
	switch {
	case p.status != http.StatusOK:
		return fmt.Sprint("answers ", p.status)
	case fragment != "" && !p.has("id", fragment):
		return "has no such anchor"
	case hasCount.MatchString(label) && p.has("class", "empty"):
		return "lists nothing"
	default:
		return ""
	}
}

// has reports whether any element has a word in one of its attributes.
func (p *crawledPage) has(attribute, word string) bool {
	if p.root == nil {
		return false
	}
	for node := range p.root.Descendants() {
		if value, _ := attributeOf(node, attribute); slices.Contains(strings.Fields(value), word) {
			return true
		}
	}
	return false
}

var (
	endsInWord   = regexp.MustCompile(`[\pL\d·,:]$`)
	startsAsWord = regexp.MustCompile(`^[\pL\d·]`)
)

// joinedWords returns the text of a node and the next one, if they are parts of a sentence and have no space between
// them. That happens easily, because templ drops the white space around a component.
func joinedWords(node *html.Node) string {
	next := node.NextSibling
	if next == nil || (node.Type != html.TextNode && next.Type != html.TextNode) || !inline(node) || !inline(next) {
		return ""
	}
	if !endsInWord.MatchString(textOf(node)) || !startsAsWord.MatchString(textOf(next)) {
		return ""
	}
	for ancestor := range node.Ancestors() {
		if ancestor.Data == "pre" || ancestor.Data == "code" {
			return "" // Colours and marks may split a word of a program's output.
		}
	}
	return textOf(node) + textOf(next)
}

func inline(node *html.Node) bool {
	return node.Type == html.TextNode || slices.Contains([]string{"a", "b", "code", "span", "time"}, node.Data)
}

func attributeOf(node *html.Node, name string) (string, bool) {
	for _, attribute := range node.Attr {
		if attribute.Key == name {
			return attribute.Val, true
		}
	}
	return "", false
}

func textOf(node *html.Node) string {
	if node.Type == html.TextNode {
		return node.Data
	}
	var text strings.Builder
	for child := range node.ChildNodes() {
		text.WriteString(textOf(child))
	}
	return text.String()
}
