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

#include "harness/support/memory.h"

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

static bool await_ready(int socket, struct words *rows, struct error *error)
{
    /* A row starts with its count of columns, and the first one's length. */
    const size_t first_column_offset = sizeof(uint16_t) + sizeof(uint32_t);
    struct message message;
    while (receive_message(socket, &message, error)) {
        if (message.type == 'Z')
            return true;
        if (message.type == 'E')
            return FAIL(error, "the server said: %s", error_text(&message));
        if (message.type == 'D' && rows)
            words_add(rows, keep_text(message.body + first_column_offset));
    }
    return false;
}

static bool log_in(int socket, const char *socket_folder, struct error *error)
{
    struct sockaddr_un address = {.sun_family = AF_UNIX};
    snprintf(address.sun_path, sizeof address.sun_path, "%s/.s.PGSQL." CLUSTER_PORT, socket_folder);
    if (connect(socket, (struct sockaddr *)&address, sizeof address) != 0)
        return FAIL(error, "cannot reach the server: %s", strerror(errno));
    static const char start_up[] = "\0\3\0\0" /* version 3.0 */
                                   "user\0" CLUSTER_ROLE "\0database\0" CLUSTER_DATABASE "\0";
    send_message(socket, UNTYPED, start_up, sizeof start_up);
    return await_ready(socket, NULL, error);
}

int connection_open(const char *socket_folder, int64_t timeout_s, struct error *error)
{
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) {
        error_set(error, "cannot make a socket: %s", strerror(errno));
        return -1;
    }
    struct timeval timeout = {.tv_sec = timeout_s};
    setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &timeout, sizeof timeout);
    setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof timeout);
    if (log_in(connection, socket_folder, error))
        return connection;
    close(connection);
    return -1;
}

bool connection_query(int connection, const char *text, struct words *rows, struct error *error)
{
    send_message(connection, 'Q', text, strlen(text) + 1);
    return await_ready(connection, rows, error);
}

void connection_close(int connection)
{
    /* A backend leaves its socket open until it exits. */
    send_message(connection, 'X', "", 0);
    char byte = 0;
    while (recv(connection, &byte, 1, 0) > 0)
        continue;
    close(connection);
}

bool query_run(const char *socket_folder, const char *text, int64_t timeout_s, struct error *error)
{
    int connection = connection_open(socket_folder, timeout_s, error);
    bool ok = connection >= 0 && connection_query(connection, text, NULL, error);
    if (ok)
        connection_close(connection);
    else if (connection >= 0)
        close(connection);
    return ok;
}
