package web

import (
	"testing"

	"andon/internal/task"
)

func TestThePickerOffersOnlyCardsThatCanBeLinked(t *testing.T) {
	f := newFixture(t).signIn()
	create := func(title string, parents ...task.ID) string {
		return f.createCard(task.Draft{Settings: task.Settings{Title: title}, Parents: parents})
	}
	running := string(f.startRun(task.Settings{Title: "Crate running"}).Task.ID)
	grandparent := create("Crate grandparent")
	parent := create("Crate parent", task.ID(grandparent))
	card := create("Crate", task.ID(parent))
	child := create("Crate child", task.ID(card))
	grandchild := create("Crate grandchild", task.ID(child))
	archived := create("Crate archived")
	f.apply(archived, task.Archive)

	parents, children := "GET /tasks/"+card+"/add/parents?search=", "GET /tasks/"+card+"/add/children?search="
	for _, words := range []string{"", "crate"} {
		f.send(parents+words, "").wantRows("choice", grandparent, running)
		f.send(children+words, "").wantRows("choice", grandchild)
	}
	f.send(parents+archived, "").wantRows("choice", archived)
	f.send(parents+card, "").wantRows("choice").want(200, "to itself")
	f.send(parents+parent, "").wantRows("choice").want(200, "already waits for")
	f.send(parents+grandchild, "").wantRows("choice").want(200, "cycle")
	f.send(parents+"%22*", "").wantRows("choice").want(200, "No card that can be linked matches")
	f.send("GET /tasks/t_missing/add/parents", "").want(404)
}

func TestThePickerFindsAnOldTitleAmongNewerBodiesAndLeadsBackToTheCard(t *testing.T) {
	f := newFixture(t).signIn()
	wanted := f.createCard(task.Draft{Settings: task.Settings{Title: "Close the ledger"}})
	var card string
	for range maxLinkChoices + 2 {
		card = f.createCard(task.Draft{Settings: task.Settings{Title: "Report", Body: "Read the ledger"}})
	}

	page := f.send("GET /tasks/"+card+"/add/parents?search=ledg", "").want(200, "There are more cards")
	if first := page.findFirst(` id="choice-([^"]+)"`); first != wanted {
		t.Errorf("the first choice is %s, want %s", first, wanted)
	}
	linked := f.send("POST /tasks/"+card+"/links/link", "from_picker=true&parent_id="+wanted).want(303)
	f.send("GET "+linked.header.Get("Location"), "").
		want(200, "Linked “Report” to its parent “Close the ledger”.", "This card waits for")
}

func TestThePickerLeadsToTheFormForANewChild(t *testing.T) {
	f := newFixture(t).signIn()
	parent := f.createCard(task.Draft{})
	form := f.send("GET /tasks/"+parent+"/add/children", "").findFirst(`href="([^"]+)"[^>]*>Create a child<`)
	f.send("GET "+form, "").want(200, `<details class="whole" open>`, `value="`+parent+`"`)
}

func TestTheFormForANewCardSuggestsUnfinishedParentsByTitle(t *testing.T) {
	f := newFixture(t).signIn()
	open := f.createCard(task.Draft{Settings: task.Settings{Title: "Pick the apples"}})
	archived := f.createCard(task.Draft{})
	f.apply(archived, task.Archive)

	want := `<datalist id="suggested-parents"><option value="` + open + `">Pick the apples</option></datalist>`
	f.send("GET /tasks/new", "").want(200, `list="suggested-parents"`, want)
	f.send("POST /tasks/new", "title=Press&parents=apples").want(404, want)
}
