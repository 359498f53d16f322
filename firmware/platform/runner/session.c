// SPDX-License-Identifier: Apache-2.0
#include "session.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "attach.h"
#include "command.h"
#include "execute.h"
#include "system.h"
#include "transfer.h"

static void answer(struct session *session, const struct frame *request)
{
    struct link *link = &session->link;

    switch (request->type) {
    case FRAME_CLOCK:
        link_send_number(link, FRAME_CLOCK, 8, system_now_ns(), "");
        break;
    case FRAME_PUT:
        transfer_put(link, request);
        break;
    case FRAME_GET:
        transfer_get(link, request);
        break;
    case FRAME_EXECUTE:
        execute(session, request);
        break;
    case FRAME_ATTACH:
        attach(session, request);
        break;
    case FRAME_CANCEL: // it crossed the command's own end
        break;
    default:
        link->broken = true;
    }
}

void session_serve(int socket_fd, const char *program)
{
    static struct session session;
    char command[sizeof(session.folder) + sizeof(COMMAND_NAME)];
    struct frame request;

    session.link.fd = socket_fd;
    sprintf(session.folder, SESSION_FOLDER_TEMPLATE);
    if (pipe2(session.lifeline, O_CLOEXEC) || !mkdtemp(session.folder)) {
        link_send_error(&session.link, errno);
        return;
    }

    sprintf(command, "%s/" COMMAND_NAME, session.folder);
    if (symlink(program, command)) {
        link_send_error(&session.link, errno);
    } else {
        link_send_number(&session.link, FRAME_HELLO, 4, PROTOCOL_VERSION, "");
        while (link_receive(&session.link, &request))
            answer(&session, &request);
    }
    unlink(command);
    rmdir(session.folder);
}
