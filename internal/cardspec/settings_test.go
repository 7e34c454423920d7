package cardspec

import (
	"reflect"
	"slices"
	"testing"
	"time"

	"andon/internal/task"
)

// filled returns valid settings in which every field is set, including any that is added later.
func filled(t *testing.T) task.Settings {
	t.Helper()
	var s task.Settings
	n := 0
	for field, value := range reflect.ValueOf(&s).Elem().Fields() {
		n++
		switch value.Interface().(type) {
		case string:
			value.SetString("text-" + string(rune('a'+n)))
		case int:
			value.SetInt(int64(n))
		case bool:
			value.SetBool(true)
		case time.Duration:
			value.SetInt(int64(time.Duration(n) * 90 * time.Second))
		case task.USD:
			value.SetInt(int64(task.USD(n) * 110 * task.Cent))
		case time.Time:
			value.Set(reflect.ValueOf(time.Unix(1803873600+int64(n), 0)))
		case task.Workspace:
			value.Set(reflect.ValueOf(task.Workspace{Kind: task.Dir, Path: "/srv/shop"}))
		default:
			t.Fatalf("this test has no sample of the type of %s", field.Name)
		}
	}
	return s
}

func TestEveryFieldOfACardSurvivesTextAndJSON(t *testing.T) {
	want := filled(t)
	var fromText, fromJSON task.Settings
	for _, setting := range Settings {
		if err := setting.Parse(&fromText, Typed{Text: setting.Format(want), Field: setting.Name}); err != nil {
			t.Errorf("%s: %v", setting.Name, err)
		}
	}
	for _, property := range Properties {
		if err := property.Decode(&fromJSON, property.Encode(want)); err != nil {
			t.Errorf("%s: %v", property.Name, err)
		}
	}
	if fromText != want || fromJSON != want {
		t.Errorf("got\n%+v from text and\n%+v from JSON, want\n%+v", fromText, fromJSON, want)
	}
}

func TestEverySettingCanBeCleared(t *testing.T) {
	byClear, byNull := filled(t), filled(t)
	for _, setting := range Settings {
		setting.Clear(&byClear)
		if text := setting.Format(byClear); text != "" {
			t.Errorf("%s shows as %q once it is cleared", setting.Name, text)
		}
	}
	for _, property := range Properties {
		if err := property.Decode(&byNull, property.Encode(task.Settings{})); err != nil {
			t.Errorf("%s: %v", property.Name, err)
		}
	}
	if byClear != (task.Settings{}) || byNull != (task.Settings{}) {
		t.Errorf("Clear leaves %+v, and null leaves %+v", byClear, byNull)
	}
}

func TestEditingASettingRecordsItsName(t *testing.T) {
	sample := filled(t)
	for _, setting := range Settings {
		c := task.Change{Task: task.Task{Settings: task.Settings{Title: "A card"}}}
		edit := task.Edit(func(s *task.Settings) error { return setting.Parse(s, Typed{Text: setting.Format(sample)}) })
		if err := edit(&c); err != nil || len(c.Events) != 1 {
			t.Fatalf("%s gives %v and the events %+v: is it in Settings.changedFields?", setting.Name, err, c.Events)
		}
		event := c.Events[0]
		if event.Kind != task.EventAssigned && !slices.Equal(event.Detail.Fields, []string{setting.Name}) {
			t.Errorf("editing %s records %v", setting.Name, event.Detail.Fields)
		}
	}
}

func TestANewWorkspaceKindDropsTheOldPath(t *testing.T) {
	s := filled(t)
	kind := Properties[slices.IndexFunc(Properties, func(p Property) bool { return p.Name == "workspace_kind" })]
	if err := kind.Decode(&s, []byte(`"scratch"`)); err != nil || s.Workspace != (task.Workspace{Kind: task.Scratch}) {
		t.Errorf("got %+v, %v", s.Workspace, err)
	}
}

func TestACostLimitIsAnAmountAboveZero(t *testing.T) {
	for _, typed := range []string{"0", "$0.00", "-1", "NaN", "five", "7,50", "1e7"} {
		if limit, err := ParseCostLimit("max_cost_usd", typed); err == nil {
			t.Errorf("%q gives the limit %s", typed, limit)
		}
	}
}
