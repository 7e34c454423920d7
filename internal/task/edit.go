package task

// Edit changes a card's settings. It moves nothing and changes no count;
// a run that is under way keeps what it was started with.
func Edit(edit func(*Settings) error) Action {
	return func(c *Change) error {
		old, edited := c.Task.Settings, c.Task.Settings
		if err := edit(&edited); err != nil {
			return err
		}
		edited, err := edited.clean()
		if err != nil {
			return err
		}
		c.Task.Settings = edited
		if fields := old.differences(edited); len(fields) > 0 {
			c.record(EventEdited, Detail{Fields: fields})
		}
		if edited.Assignee != old.Assignee {
			c.record(EventAssigned, Detail{Assignee: edited.Assignee})
		}
		return nil
	}
}

// differences names the settings that differ, but for the assignee, which has an event of its own.
func (s Settings) differences(other Settings) []string {
	var fields []string
	compare := func(field string, same bool) {
		if !same {
			fields = append(fields, field)
		}
	}
	compare("title", s.Title == other.Title)
	compare("body", s.Body == other.Body)
	compare("priority", s.Priority == other.Priority)
	compare("tenant", s.Tenant == other.Tenant)
	compare("workspace", s.Workspace == other.Workspace)
	compare("branch_name", s.Branch == other.Branch)
	compare("max_retries", s.MaxRetries == other.MaxRetries)
	compare("max_runtime", s.MaxRuntime == other.MaxRuntime)
	compare("scheduled_at", s.ScheduledAt.Equal(other.ScheduledAt))
	compare("at_most_once", s.AtMostOnce == other.AtMostOnce)
	return fields
}
