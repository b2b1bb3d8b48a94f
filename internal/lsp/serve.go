// Package lsp is the language server: the protocol's side of packages workspace and editor.
package lsp

import (
	"context"
	"errors"
	"fmt"
	"io"

	"go.lsp.dev/jsonrpc2"
	"go.lsp.dev/protocol"
)

// ErrNoShutdown says that the editor sent exit without shutdown. The protocol asks for exit status 1 then.
var ErrNoShutdown = errors.New("the editor sent exit without shutdown")

// Serve answers one editor until it says exit or closes in.
func Serve(ctx context.Context, in io.Reader, out io.Writer, version string) error {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()

	// protocol.NewServer would run the handlers concurrently, and edits must be seen in order.
	conn := jsonrpc2.NewConn(newStream(in, out), jsonrpc2.WithCodec(codec{}))
	s := newServer(ctx, protocol.ClientDispatcher(conn), version)
	conn.Go(ctx, s.handler())

	select {
	case err := <-s.exited:
		return err
	case <-conn.Done():
	}
	select {
	case err := <-s.exited:
		return err
	default:
		return conn.Err()
	}
}

// handler runs each message that the lifecycle allows. A message that fails does not end the session.
func (s *server) handler() jsonrpc2.Handler {
	dispatch := protocol.ServerHandler(s, jsonrpc2.MethodNotFoundHandler)
	return func(ctx context.Context, req *jsonrpc2.Request) (result any, err error) {
		defer func() {
			if cause := recover(); cause != nil {
				err = fmt.Errorf("%w in %s: %v", jsonrpc2.ErrInternal, req.Method(), cause)
			}
			if !req.IsCall() {
				err = nil // it would end the connection, and there is nobody to answer
			}
		}()
		if err := s.admit(req.Method()); err != nil {
			return nil, err
		}
		return dispatch(ctx, req)
	}
}

func (s *server) admit(method string) error {
	switch {
	case method == protocol.MethodExit:
		return nil
	case s.phase == starting && method != protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.ServerNotInitialized, "the first request must be initialize")
	case s.phase == running && method == protocol.MethodInitialize:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server is initialized already")
	case s.phase == stopped:
		return jsonrpc2.NewError(jsonrpc2.InvalidRequest, "the server has shut down")
	}
	return nil
}

func (s *server) Shutdown(context.Context) error {
	s.phase = stopped
	s.stopWork()
	return nil
}

func (s *server) Exit(context.Context) error {
	var err error
	if s.phase != stopped {
		err = ErrNoShutdown
	}
	select {
	case s.exited <- err:
	default:
	}
	return nil
}
