// Mailbox is a tester. Each instance is an SMTP server that keeps the mail it is sent.
package main

import (
	"encoding/json"
	"io"
	"log"
	"net"
	"net/mail"
	"net/textproto"
	"os"
	"strings"
	"time"
)

const description = `{"protocol": 1, "testers": [{
	"name": "Mailbox", "doc": "A mail server that keeps what it is sent.", "actions": [
		{"name": "Address", "doc": "Gives the host:port that it listens on.", "params": []},
		{"name": "Next", "doc": "Gives the next mail's subject and body, or fails if none comes.", "params": [
			{"name": "seconds", "type": "number", "default": 5, "doc": "How long to wait."}
		]}
	]
}]}`

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		Instance, Action string
		Args             struct{ Seconds float64 }
	}
}

type answer struct {
	Outcome string   `json:"outcome"`
	Values  []string `json:"values,omitempty"`
	Message string   `json:"message,omitempty"`
}

func main() {
	boxes := map[string]*mailbox{}
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if in.Decode(&r) != nil {
			return
		}
		var result any
		switch r.Method {
		case "describe":
			result = json.RawMessage(description)
		case "create":
			boxes[r.Params.Instance], result = newMailbox(), struct{}{}
		case "run":
			result = boxes[r.Params.Instance].run(r.Params.Action, time.Duration(r.Params.Args.Seconds*float64(time.Second)))
		case "release":
			boxes[r.Params.Instance].listener.Close()
			delete(boxes, r.Params.Instance)
			continue
		}
		if err := out.Encode(map[string]any{"jsonrpc": "2.0", "id": r.ID, "result": result}); err != nil {
			log.Fatal(err)
		}
	}
}

type mailbox struct {
	listener net.Listener
	mails    chan string
}

func newMailbox() *mailbox {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		log.Fatal(err)
	}
	box := &mailbox{listener, make(chan string, 100)}
	go func() {
		for conn, err := listener.Accept(); err == nil; conn, err = listener.Accept() {
			go box.receive(textproto.NewConn(conn))
		}
	}()
	return box
}

func (box *mailbox) run(action string, patience time.Duration) answer {
	if action == "Address" {
		return answer{Outcome: "passed", Values: []string{box.listener.Addr().String()}}
	}
	select {
	case text := <-box.mails:
		message, err := mail.ReadMessage(strings.NewReader(text))
		if err != nil {
			return answer{Outcome: "failed", Message: "the mail is malformed: " + err.Error()}
		}
		body, _ := io.ReadAll(message.Body) // a string can always be read
		return answer{Outcome: "passed", Values: []string{message.Header.Get("Subject"), string(body)}}
	case <-time.After(patience):
		return answer{Outcome: "failed", Message: "no mail came in " + patience.String()}
	}
}

// receive speaks as much of SMTP as it takes to accept every mail.
func (box *mailbox) receive(conn *textproto.Conn) {
	defer conn.Close()
	for reply := "220 ready"; conn.PrintfLine("%s", reply) == nil; {
		command, err := conn.ReadLine()
		if err != nil {
			return
		}
		switch reply = "250 ok"; strings.ToUpper(command) {
		case "QUIT":
			reply = "221 bye"
		case "DATA":
			if conn.PrintfLine("354 go on") != nil {
				return
			}
			text, err := conn.ReadDotBytes()
			if err != nil {
				return
			}
			box.mails <- string(text)
		}
	}
}
