package provider

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

const parentCheckInterval = 250 * time.Millisecond

// OutliveSignals leaves it to Terraform to stop the provider, as the plugin library
// does for Ctrl-C. A signal to the process group reaches both: on SIGTERM Terraform
// cancels its calls and saves their results, and on SIGHUP it dies, which cancels
// them too and breaks the pipes of the log. The channel is closed when it has died.
func OutliveSignals() (orphaned <-chan struct{}) {
	// They are caught and not ignored, since a child process would inherit that.
	for _, caught := range []os.Signal{syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(caught) {
			signal.Notify(make(chan os.Signal, 1), caught)
		}
	}
	parent, gone := os.Getppid(), make(chan struct{})
	go func() {
		for os.Getppid() == parent {
			time.Sleep(parentCheckInterval)
		}
		close(gone)
	}()
	return gone
}

// Finish waits for the changes under way, and lets no other begin. One that was
// cancelled may still have to start a server that it stopped.
func (p *Provider) Finish() { p.changes.Lock() }

// InvokeAction goes on taking events when nobody listens: an action runs only while they are taken.
func (g guarded) InvokeAction(
	ctx context.Context, req *tfprotov6.InvokeActionRequest,
) (*tfprotov6.InvokeActionServerStream, error) {
	stream, err := g.Server.InvokeAction(ctx, req)
	if err != nil {
		return nil, err
	}
	return &tfprotov6.InvokeActionServerStream{Events: func(yield func(tfprotov6.InvokeActionEvent) bool) {
		g.changes.RLock()
		defer g.changes.RUnlock()
		listening := true
		for event := range stream.Events {
			listening = listening && yield(event)
		}
	}}, nil
}
