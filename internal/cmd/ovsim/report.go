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
	printList(&text, "Networks and volumes lost", "No server was cut off.", describeCutOffs(activity.CutOff))
	printList(&text, "Servers stopped", "No server was stopped.", describeStops(activity.Stops))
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

func describeCutOffs(cutOffs []simulator.CutOff) (lines []string) {
	for _, cut := range cutOffs {
		where := fmt.Sprintf("on %q, which was off", cut.Server)
		if cut.Running {
			where = fmt.Sprintf("running on %q", cut.Server)
		} else if cut.Server == "" {
			where = "unassigned"
		}
		lines = append(lines, fmt.Sprintf("profile %q (%s) lost %q: %s", cut.Profile, where, cut.Lost, cut.Cause))
	}
	return lines
}

func describeStops(stops []simulator.Stop) (lines []string) {
	powersOff := []simulator.StopCause{simulator.StopShutdown, simulator.StopPowerCut, simulator.StopEFuse}
	for _, stop := range stops {
		line := fmt.Sprintf("%q", stop.Server)
		if stop.Profile != "" {
			line += fmt.Sprintf(" with profile %q", stop.Profile)
		}
		line += ": " + string(stop.Cause)
		if stop.LeftOff {
			line += ", and left off"
		} else if slices.Contains(powersOff, stop.Cause) {
			line += ", and started again"
		}
		lines = append(lines, line)
	}
	return lines
}
