package ui

import "strings"

// Each list is in order of precedence, since most browsers also claim to be others.
var (
	browserMarks = [][2]string{
		{"SamsungBrowser", "Samsung Internet"}, {"Edg", "Edge"}, {"OPR/", "Opera"}, {"Firefox", "Firefox"}, {"FxiOS", "Firefox"},
		{"Chrome", "Chrome"}, {"CriOS", "Chrome"}, {"Safari", "Safari"},
	}
	systemMarks = [][2]string{
		{"Android", "Android"}, {"iPhone", "iPhone"}, {"iPad", "iPad"}, {"Windows", "Windows"}, {"Macintosh", "Mac"}, {"Linux", "Linux"},
	}
)

// DeviceName is what a person would call the sender of a User-Agent: "Android · Chrome", or empty.
func DeviceName(userAgent string) string {
	var names []string
	for _, marks := range [][][2]string{systemMarks, browserMarks} {
		for _, mark := range marks {
			if strings.Contains(userAgent, mark[0]) {
				names = append(names, mark[1])
				break
			}
		}
	}
	return strings.Join(names, " · ")
}
