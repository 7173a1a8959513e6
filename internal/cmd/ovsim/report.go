package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"terraform-provider-oneview/internal/client"
	"terraform-provider-oneview/internal/simulator"
)

// report says what clients did. The worst comes last, where a terminal leaves it in view.
func report(activity simulator.Activity) string {
	var text strings.Builder
	printList(&text, "Writes received", "No writes were received.", describeWrites(activity.Writes))
	printList(&text, "Servers stopped", "No server was stopped.", describeStops(activity.Power))
	printList(&text, "Data wiped", "No data was wiped.", activity.Wiped)
	return text.String()
}

func printList(w io.Writer, heading, ifNone string, lines []string) {
	if len(lines) == 0 {
		fmt.Fprintln(w, ifNone)
		return
	}
	fmt.Fprintf(w, "%s (%d):\n  %s\n", heading, len(lines), strings.Join(lines, "\n  "))
}

func describeWrites(writes []simulator.Write) (lines []string) {
	for _, write := range writes {
		line := write.Method + " " + write.Path
		if write.Name != "" {
			line += fmt.Sprintf(" %q", write.Name)
		}
		if write.Problem != "" {
			line += ", refused: " + client.NameLinks(write.Problem)
		}
		lines = append(lines, line)
	}
	return lines
}

func describeStops(events []simulator.PowerEvent) (lines []string) {
	for i, event := range events {
		if event.Ignored || event.On && event.Control == "MomentaryPress" {
			continue
		}
		server := fmt.Sprintf("%q", event.Server)
		if event.Profile != "" {
			server += fmt.Sprintf(" with profile %q", event.Profile)
		}
		lines = append(lines, server+": "+describeStop(event, events[i+1:]))
	}
	return lines
}

func describeStop(event simulator.PowerEvent, later []simulator.PowerEvent) string {
	if event.On {
		return "restarted by force"
	}
	how := "shut down"
	if event.Control != "MomentaryPress" {
		how = "forced off"
	}
	if slices.ContainsFunc(later, func(e simulator.PowerEvent) bool { return e.On && e.ServerURI == event.ServerURI }) {
		return how + ", and started again"
	}
	return how + ", and left off"
}
