//go:build unix

// Command bench measures a provider against the simulator, with the real
// Terraform CLI. Run it with "make bench".
package main

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"io"
	"log"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"text/tabwriter"
	"time"
)

func main() {
	log.SetFlags(0)
	var err error
	switch {
	case os.Getenv(meteredVariable) != "":
		err = meterProvider()
	case os.Getenv(inProcessVariable) != "":
		err = planInProcess()
	default:
		err = run()
	}
	if err != nil {
		log.Fatal(err)
	}
}

// A subject is a provider binary, and the CLI that runs it.
type subject struct {
	label, binary, terraform string
	// ours is set if the binary was built from the code that this program holds.
	ours bool
}

func run() error {
	terraform := flag.String("terraform", "terraform", "the Terraform CLI")
	own := flag.String("provider", "bin/terraform-provider-oneview", "the provider binary")
	other := flag.String("other", "", "another provider binary to measure")
	names := flag.String("rows", "", "the rows to measure, such as plan,destroy; all by default")
	flag.Parse()
	chosen, err := chooseRows(*names)
	if err != nil {
		return err
	}
	subjects := []subject{{"this", *own, *terraform, true}, {"other", *other, *terraform, false}}
	subjects = slices.DeleteFunc(subjects, func(s subject) bool { return s.binary == "" })
	for i := range subjects {
		if subjects[i].binary, err = filepath.Abs(subjects[i].binary); err != nil {
			return err
		}
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	table := tabwriter.NewWriter(os.Stdout, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "Work\tProvider\tRequests\tWall time\tProvider CPU\tTerraform CPU\tPeak memory\tRatio\tTarget")
	for _, r := range chosen {
		if err = measureRow(ctx, table, r, subjects); err != nil {
			break
		}
	}
	return cmp.Or(err, table.Flush())
}

func chooseRows(names string) (chosen []row, _ error) {
	if strings.TrimSpace(names) == "" {
		return rows, nil
	}
	for _, name := range strings.Fields(strings.ReplaceAll(names, ",", " ")) {
		i := slices.IndexFunc(rows, func(r row) bool { return r.name == name })
		if i < 0 {
			return nil, fmt.Errorf("there is no row %q: use plan, declared, changed, apply, destroy, one or scale", name)
		}
		chosen = append(chosen, rows[i])
	}
	return chosen, nil
}

func measureRow(ctx context.Context, table io.Writer, r row, subjects []subject) error {
	var lines []line
	for _, s := range subjects {
		log.Printf("Measuring %s with %s", r.name, s.binary)
		measured, err := r.measure(ctx, s)
		if err != nil {
			return fmt.Errorf("%s with %s: %w", r.name, s.binary, err)
		}
		for _, l := range measured {
			l.label = s.label
			lines = append(lines, l)
		}
	}
	for i, l := range lines {
		target := ""
		if i == 0 {
			target = r.target
		}
		fmt.Fprintf(table, "%s\t%s\t%d\t%.1f s\t%.1f s\t%.1f s\t%d MiB\t%s\t%s\n",
			l.work, l.label, l.requests, l.wall.Seconds(), l.CPU.Seconds(), l.TerraformCPU.Seconds(),
			l.PeakBytes>>20, r.ratio(l, lines[0]), target)
	}
	return nil
}

// A line is one measurement.
type line struct {
	work, label string
	requests    int64
	wall        time.Duration
	usage
}
