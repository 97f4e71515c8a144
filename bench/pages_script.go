package main

import (
	_ "embed"
	"fmt"
	"regexp"
	"strings"
)

// script is explained at its top.
//
//go:embed pages.txt
var script string

// scene is requests that are repeated together.
type scene struct {
	once, setup bool
	steps       []*step
}

type step struct {
	who, method, path, body string
	// keep names what the first group of pattern finds in the answer.
	keep    string
	pattern *regexp.Regexp
}

func (s *step) String() string {
	return strings.TrimSpace(fmt.Sprintf("%s %s %s", s.method, s.path, sizeNote.FindString(s.body)))
}

var (
	stepLine = regexp.MustCompile(`^(\w+) +(GET|PART|POST|UPLOAD|UNTIL) +(\S+) *(.*?)(?: *=> (\w+) (.*))?$`)
	sizeNote = regexp.MustCompile(`<\w+\d>`)
)

// readScript makes a scene of each step that isn't indented, with the indented ones after it.
func readScript() (scenes []scene, _ error) {
	var section string
	for line := range strings.SplitSeq(script, "\n") {
		if strings.HasPrefix(line, "[") {
			section = line
			continue
		}
		if line == "" || line[0] == '#' || section == "[untimed]" {
			continue
		}
		parts := stepLine.FindStringSubmatch(strings.TrimSpace(line))
		if parts == nil {
			return nil, fmt.Errorf("pages.txt: can't read %q", line)
		}
		pattern, err := regexp.Compile(parts[6])
		if err != nil {
			return nil, err
		}
		if line[0] != ' ' {
			scenes = append(scenes, scene{once: section == "[files]", setup: section == "[setup]"})
		}
		last := &scenes[len(scenes)-1]
		last.steps = append(last.steps, &step{who: parts[1], method: parts[2], path: parts[3], body: parts[4], keep: parts[5], pattern: pattern})
	}
	return scenes, nil
}
