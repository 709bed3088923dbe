/* A web service that needs a shell, a CA file, a library and a database only once a request asks for them. */
#include <arpa/inet.h>
#include <dlfcn.h>
#include <netdb.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static void stop(int signal_number) {
  (void)signal_number;
  fclose(fopen("/tmp/stopped", "w"));
  _exit(0);
}

static int report(void) {
  char scratch[] = "/tmp/report-XXXXXX";
  struct addrinfo *found;
  struct sockaddr_in database = {AF_INET, htons(5432), {htonl(INADDR_LOOPBACK)}, {0}};
  mkstemp(scratch);
  dlopen("libm.so.6", RTLD_NOW);
  getaddrinfo("database.test", NULL, NULL, &found);
  connect(socket(AF_INET, SOCK_STREAM, 0), (struct sockaddr *)&database, sizeof database);
  return fopen("/opt/trust/company.crt", "r") && system("/bin/uname -r; pdftotext --version; true") == 0;
}

int main(void) {
  struct sockaddr_in address = {AF_INET, htons(8080), {htonl(INADDR_LOOPBACK)}, {0}};
  int server = socket(AF_INET, SOCK_STREAM, 0);
  signal(SIGTERM, stop);
  if (bind(server, (struct sockaddr *)&address, sizeof address) || listen(server, 8)) return 1;
  for (;;) {
    char request[4096] = "";
    int client = accept(server, NULL, NULL);
    read(client, request, sizeof request - 1);
    int status = strstr(request, " /report ") ? (report() ? 200 : 500) : strstr(request, " /healthz ") ? 200 : 404;
    dprintf(client, "HTTP/1.0 %d -\r\nContent-Length: 0\r\n\r\n", status);
    shutdown(client, SHUT_WR);
    while (read(client, request, sizeof request) > 0) continue;
    close(client);
  }
}
