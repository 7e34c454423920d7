package task

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// mention matches a card's id. An imported card may have an id of any form, so it also matches whatever follows
// the name of a folder that has an entry for each card.
var mention = regexp.MustCompile(`t_[0-9a-f]{8}|\bt_\w+|(?:runs|workspaces|worktrees)\\?/(\w+)`)

// MentionedCards returns the ids that a text may mean, by themselves or in a path. They need not all exist.
func MentionedCards(s string) []ID {
	var ids []ID
	for _, match := range mention.FindAllStringSubmatch(s, -1) {
		ids = append(ids, ID(cmp.Or(match[1], match[0])))
	}
	return ids
}

// pathStart matches the start of a path that does not depend on the working folder.
const pathStart = `(~|\$HOME"?|\$\{HOME\}"?)?`

// pathPatterns match a path that ends where a shell or a sentence would end it, and one that is in quotes.
var pathPatterns = []*regexp.Regexp{
	regexp.MustCompile(pathStart + `(/[^\s"'\x60\\:;,|&<>()]*[^\s"'\x60\\:;,|&<>().!?\]}])`),
	regexp.MustCompile(`["'\x60]` + pathStart + `(/[^"'\x60\n]+)`),
}

// maxPathBytes is the length from which Linux refuses a path.
const maxPathBytes = 4096

// MentionedPaths returns the paths that a text may mean. Each starts with "/", or with "~/" for the home folder.
// They need not exist.
func MentionedPaths(s string) []string {
	var paths []string
	for _, pattern := range pathPatterns {
		for _, match := range pattern.FindAllStringSubmatch(s, -1) {
			switch home, path := match[1], match[2]; {
			case len(path) >= maxPathBytes:
			case home != "":
				paths = append(paths, "~"+path)
			default:
				paths = append(paths, strings.Clone(path)) // A copy does not keep the whole text in memory.
			}
		}
	}
	return paths
}

// Reference is what an entry in config.yaml uses.
type Reference struct {
	// From names the entry, as in "the schedule nightly".
	From string
	// Folder is the entry's workspace or repository, if it has one.
	Folder string
	// Cards lists the cards that the entry mentions.
	Cards []ID
	// Paths lists the paths that the entry mentions, as [MentionedPaths] gives them.
	Paths []string
	// Program is what the entry runs, unless it is a schedule or a trigger.
	Program Program
}

// References returns what each profile, schedule, trigger and receiver uses, in a fixed order.
func (p *Policy) References() []Reference {
	var references []Reference
	add := func(from, folder string, program Program, texts ...[]string) {
		r := Reference{From: from, Folder: folder, Program: program}
		for _, text := range append(program.texts(), slices.Concat(texts...)...) {
			r.Cards = append(r.Cards, MentionedCards(text)...)
			// The quotes let a whole argument count as a path, even if it has spaces.
			r.Paths = append(r.Paths, MentionedPaths(`"`+text+`"`)...)
		}
		references = append(references, r)
	}
	addDraft := func(from string, card Draft) {
		add(from, card.Workspace.Path, Program{}, []string{card.Title, card.Body})
		for _, step := range card.Steps {
			add(from, step.Workspace.Path, Program{}, []string{step.Title, step.Body})
		}
	}
	for name, profile := range p.Profiles {
		add("the profile "+name, profile.Workspace.Path,
			profile.Program, profile.Args, profile.Setup, profile.Check, profile.StopCommand)
	}
	for name, schedule := range p.Schedules {
		addDraft("the schedule "+name, schedule.Card)
	}
	for name, trigger := range p.Triggers {
		addDraft("the trigger "+name, trigger.Card)
	}
	for name, receiver := range p.Receivers {
		add("the receiver "+name, "", receiver)
	}
	slices.SortStableFunc(references, func(a, b Reference) int { return cmp.Compare(a.From, b.From) })
	return references
}

func (p Program) texts() []string {
	return slices.AppendSeq(slices.Clone(p.Command), maps.Values(p.Env))
}
