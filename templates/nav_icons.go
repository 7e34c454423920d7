package templates

// sectionIcons holds the outline of each section's icon, as an SVG path in a square of 20 units.
// A phone shows the icons, because its labels are too small to be found at a glance.
var sectionIcons = map[Section]string{
	BoardSection:         "M3 4h14v12H3z M7.7 4v12 M12.3 4v12",
	AttentionSection:     "M10 3l8 13.5H2z M10 8.5v3 M10 14v.01",
	RunsSection:          "M6 3.5L16.5 10 6 16.5z",
	SchedulesSection:     "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14z M10 6v4l3 2",
	SubscriptionsSection: "M17 3L3 8.5l6 2.5 2.5 6z M17 3l-8 8",
	EventsSection:        "M7.5 5H17 M7.5 10H17 M7.5 15H17 M3 5h1 M3 10h1 M3 15h1",
	ProfilesSection:      "M3 4h14v12H3z M6 8l2.5 2L6 12 M10.5 12.5H14",
	settingsSection: "M3 6h8 M15 6h2 M3 14h2 M9 14h8 M13 4a2 2 0 1 0 0 4 2 2 0 0 0 0-4z " +
		"M7 12a2 2 0 1 0 0 4 2 2 0 0 0 0-4z",
}
