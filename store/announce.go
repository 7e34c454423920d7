package store

// RefreshPages has the open pages fetch themselves again, after a change to something that only the server's memory
// holds.
func (s *Store) RefreshPages() {
	s.listeners.notify(&Commit{Topics: TopicServerProblems})
}
