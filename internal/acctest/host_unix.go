//go:build unix

package acctest

import (
	"fmt"
	"slices"
	"syscall"
	"time"

	"terraform-provider-oneview/internal/simulator"
)

// SilentAddress returns a loopback address that refuses connections until the function is called.
func (e *Env) SilentAddress() (address string, answer func()) {
	// Only a socket can hold a port without listening on it.
	socket := must(syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0))
	syscall.CloseOnExec(socket)
	e.t.Cleanup(func() { _ = syscall.Close(socket) })
	if err := syscall.Bind(socket, &syscall.SockaddrInet4{Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		e.t.Fatalf("reserving a port: %v", err)
	}
	bound, _ := must(syscall.Getsockname(socket)).(*syscall.SockaddrInet4)
	return fmt.Sprintf("127.0.0.1:%d", bound.Port), func() {
		if err := syscall.Listen(socket, syscall.SOMAXCONN); err != nil {
			e.t.Errorf("listening: %v", err)
		}
	}
}

// AnsweringAddress returns a loopback address that accepts connections.
func (e *Env) AnsweringAddress() string {
	address, answer := e.SilentAddress()
	answer()
	return address
}

// AddressAfterInstall returns an address that answers once all of the servers have booted an image.
func (e *Env) AddressAfterInstall(servers ...string) string {
	address, answer := e.SilentAddress()
	e.When(func() bool {
		boots := e.Sim.Activity().ImageBoots
		return !slices.ContainsFunc(servers, func(server string) bool {
			return !slices.ContainsFunc(boots, func(boot simulator.ImageBoot) bool { return boot.Server == server })
		})
	}, answer)
	return address
}

// When does something in the background as soon as a condition holds, unless the test has ended.
func (e *Env) When(condition func() bool, then func()) {
	ended, done := make(chan struct{}), make(chan struct{})
	e.t.Cleanup(func() {
		close(ended)
		<-done
	})
	go func() {
		defer close(done)
		for !condition() {
			select {
			case <-ended:
				return
			case <-time.After(10 * time.Millisecond):
			}
		}
		then()
	}()
}
