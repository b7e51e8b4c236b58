#include "harness/sources/postgres/query.h"

#include <arpa/inet.h>
#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

enum { BODY_BYTES = 4096, UNTYPED = 0 };

struct message {
    char type;
    char body[BODY_BYTES + 2]; /* cut if need be, and followed by zeros */
};

/* A failure shows when the answer is read, and the server may have said why by then. */
static void send_message(int socket, char type, const char *body, size_t bytes)
{
    uint32_t length = htonl((uint32_t)(bytes + sizeof length));
    struct iovec parts[] = {
        {&type, type != UNTYPED}, {&length, sizeof length}, {(char *)body, bytes}};
    sendmsg(socket, &(struct msghdr){.msg_iov = parts, .msg_iovlen = 3}, MSG_NOSIGNAL);
}

static bool receive_bytes(int socket, char *bytes, size_t count, struct error *error)
{
    while (count > 0) {
        ssize_t received = TEMP_FAILURE_RETRY(recv(socket, bytes, count, 0));
        if (received <= 0)
            return FAIL(error, "its backend %s",
                        received < 0 && errno == EAGAIN ? "did not answer" : "died");
        bytes += received;
        count -= (size_t)received;
    }
    return true;
}

static bool receive_message(int socket, struct message *message, struct error *error)
{
    *message = (struct message){0};
    uint32_t length = 0;
    if (!receive_bytes(socket, &message->type, 1, error) ||
        !receive_bytes(socket, (char *)&length, sizeof length, error))
        return false;
    char surplus[BODY_BYTES];
    char *into = message->body;
    for (size_t left = ntohl(length) - sizeof length; left > 0; into = surplus) {
        size_t count = MIN(left, BODY_BYTES);
        if (!receive_bytes(socket, into, count, error))
            return false;
        left -= count;
    }
    return true;
}

/* An error is a list of strings, each led by a letter that says what it is. */
static const char *error_text(const struct message *message)
{
    for (const char *field = message->body; *field; field += strlen(field) + 1)
        if (*field == 'M')
            return field + 1;
    return "an error without a message";
}

static bool await_ready(int socket, struct query *query, struct error *error)
{
    /* A row starts with its count of columns, and the first one's length. */
    const size_t first_column_offset = sizeof(uint16_t) + sizeof(uint32_t);
    struct message message;
    while (receive_message(socket, &message, error)) {
        if (message.type == 'Z')
            return true;
        if (message.type == 'E')
            return FAIL(error, "the server said: %s", error_text(&message));
        if (message.type == 'D')
            query->number = strtod(message.body + first_column_offset, NULL);
    }
    return false;
}

static bool converse(int socket, struct query *query, struct error *error)
{
    struct timeval timeout = {.tv_sec = query->timeout_s};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/.s.PGSQL." CLUSTER_PORT,
             query->socket_folder);
    if (connect(socket, (struct sockaddr *)&address, sizeof address) != 0)
        return FAIL(error, "cannot reach the server: %s", strerror(errno));
    static const char start_up[] = "\0\3\0\0" /* version 3.0 */
                                   "user\0" CLUSTER_ROLE "\0database\0" CLUSTER_DATABASE "\0";
    send_message(socket, UNTYPED, start_up, sizeof start_up);
    if (!await_ready(socket, query, error))
        return false;
    send_message(socket, 'Q', query->text, strlen(query->text) + 1);
    if (!await_ready(socket, query, error))
        return false;
    /* A backend leaves its socket open until it exits. */
    send_message(socket, 'X', "", 0);
    char byte = 0;
    while (recv(socket, &byte, 1, 0) > 0)
        continue;
    return true;
}

bool query_run(struct query *query, struct error *error)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0)
        return FAIL(error, "cannot make a socket: %s", strerror(errno));
    bool ok = converse(connection, query, error);
    close(connection);
    return ok;
}
