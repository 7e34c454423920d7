package access

// Members lists the people who have a role at an identity provider.
// Groups and subjects are kept apart, because anyone may be able to create a group that is named like a subject.
type Members struct {
	Groups   []string
	Subjects []string
}
