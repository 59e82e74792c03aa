// Package remote runs processes on another host, over HTTP: a [Server] there, and a
// [Client] as the Host of a pool here. It works on the real clock only.
//
// Every request has the header "Authorization: Bearer TOKEN". The client chooses a
// process's ID, so a start that is sent twice runs once.
//
//	PUT    /v1/processes/ID   start it, or join it, and stream its status
//	DELETE /v1/processes/ID   cancel it
//
// The body of a PUT is a JSON object with name, user, tenant, auto_cancel and
// definition. The client sends it only after "100 Continue", so a start that it has
// given up before then cannot begin. The answer has a line of JSON, with status and
// reason, at least every second until the status is final. A refusal is a line of text
// with a 4xx code.
package remote
