package main

import (
	"cmp"
	"fmt"
	"os"
	"strings"
	"time"

	"surtido/internal/drill"
)

// progressDisplay redraws one line in a terminal. Anywhere else it writes a line for each change.
type progressDisplay struct {
	updates chan drill.Progress
	stopped chan struct{}
}

func startProgressDisplay(out *os.File) progressDisplay {
	d := progressDisplay{updates: make(chan drill.Progress), stopped: make(chan struct{})}
	info, err := out.Stat()
	go d.show(out, err == nil && info.Mode()&os.ModeCharDevice != 0)
	return d
}

func (d progressDisplay) update(progress drill.Progress) { d.updates <- progress }

func (d progressDisplay) stop() {
	close(d.updates)
	<-d.stopped
}

func (d progressDisplay) show(out *os.File, terminal bool) {
	defer close(d.stopped)
	write := func(text string) { _, _ = out.WriteString(text) }
	var redraws <-chan time.Time
	clearLine, endLine := "", "\n"
	if terminal {
		redraws, clearLine, endLine = time.Tick(time.Second), "\r\x1b[K", ""
	}
	began, idle := time.Now(), "starting a throwaway installation"
	var progress drill.Progress
	for open := true; ; {
		select {
		case <-redraws:
		case progress, open = <-d.updates:
		}
		if write(clearLine); !open {
			return
		}
		for _, result := range progress.Concluded {
			write(fmt.Sprintf("%s %s: %s\n", result.Name, result.Verdict, result.Title))
		}
		if progress.Concluded = nil; len(progress.Running) > 0 {
			idle = ""
		}
		if doing := cmp.Or(strings.Join(progress.Running, " and "), idle); terminal || doing != "" {
			write(progressLine(time.Since(began), max(0, time.Until(progress.EndsAt)), doing) + endLine)
		}
	}
}

func progressLine(spent, left time.Duration, doing string) string {
	const width = 20
	filled := int(width * spent / (spent + left + 1))
	return fmt.Sprintf("[%s%s] about %s left  %s", strings.Repeat("#", filled), strings.Repeat("-", width-filled), left.Round(time.Second), doing)
}
