// Command terraform-provider-oneview is a Terraform provider for HPE OneView.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6/tf6server"

	"terraform-provider-oneview/internal/provider"
)

// Set with -ldflags.
var (
	version = "12.1.0"
	address = "registry.terraform.io/hewlettpackard/oneview"
)

// logoutPatience is all that Terraform allows before it kills the process.
const logoutPatience = 1500 * time.Millisecond

func main() {
	debug := flag.Bool("debug", false, "run for a debugger, and print how to attach Terraform")
	showVersion := flag.Bool("version", false, "print the version")
	flag.Parse()
	if *showVersion {
		fmt.Println(version)
		return
	}
	if err := serve(*debug); err != nil {
		log.Fatal(err)
	}
}

func serve(debug bool) error {
	var options []tf6server.ServeOpt
	var orphaned <-chan struct{}
	if debug {
		options = append(options, tf6server.WithManagedDebug())
	} else {
		orphaned = provider.OutliveSignals()
	}
	provider.Tune()
	p := &provider.Provider{Version: version}
	served := make(chan error, 1)
	go func() {
		served <- tf6server.Serve(address, func() tfprotov6.ProviderServer { return p.Server() }, options...)
	}()
	var err error
	select {
	case err = <-served:
	case <-orphaned:
	}
	p.Finish()

	ctx, cancel := context.WithTimeout(context.Background(), logoutPatience)
	defer cancel()
	if err := p.Close(ctx); err != nil {
		log.Printf("[WARN] cannot log out of OneView: %v", err)
	}
	return err
}
