package access

import "slices"

// Members lists the people who have a role at an identity provider.
// Groups and subjects are kept apart, because anyone may be able to create a group that is named like a subject.
type Members struct {
	Groups   []string
	Subjects []string
}

// Identity is what an identity provider has said about a person. Only Issuer and Subject say who they are.
type Identity struct {
	Issuer  string
	Subject string
	Groups  []string
}

// Provider says which identity provider is trusted, and who has which role there. Its zero value trusts nobody.
type Provider struct {
	Issuer string
	Roles  map[Role]*Members
}

// RoleOf returns the highest role that a person has, or "" if they have none.
func (p Provider) RoleOf(who Identity) Role {
	if who.Issuer != p.Issuer {
		return ""
	}
	for _, role := range slices.Backward(SignInRoles) {
		if members := p.Roles[role]; members != nil && members.include(who) {
			return role
		}
	}
	return ""
}

// UsesGroups reports whether any role depends on a person's groups.
func (p Provider) UsesGroups() bool {
	for _, members := range p.Roles {
		if len(members.Groups) > 0 {
			return true
		}
	}
	return false
}

func (m Members) include(who Identity) bool {
	isListed := func(group string) bool { return slices.Contains(m.Groups, group) }
	return slices.Contains(m.Subjects, who.Subject) || slices.ContainsFunc(who.Groups, isListed)
}
