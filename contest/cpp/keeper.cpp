// Runs an entry under limits, and outlives it to say how it ended and what it used.
//
//   keeper FOLDER SOCKET SECONDS BYTES
//
// It kills FOLDER/entry and its children when the entry ends or uses up its CPU seconds, or when
// standard input closes, which happens even if the judge is killed. It then removes FOLDER, and
// prints the entry's exit status (or its signal, negated), CPU seconds and peak memory in KiB.
// A process inherits its parent's peak memory, so the parent is this tiny program and not Python.
#include <fcntl.h>
#include <ftw.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

// Sets a resource limit to `wanted`, or to the inherited hard limit if that is lower.
void limit(int resource, rlim_t wanted) {
  rlimit found;
  getrlimit(resource, &found);
  found.rlim_cur = found.rlim_max = wanted < found.rlim_max ? wanted : found.rlim_max;
  setrlimit(resource, &found);
}

void become_entry(const char *folder, const char *socket, double seconds, rlim_t bytes) {
  setpgid(0, 0);
  prctl(PR_SET_PDEATHSIG, SIGKILL);
  limit(RLIMIT_CPU, seconds + 2);  // For children, whose time is known only once they have ended.
  limit(RLIMIT_CORE, 0);
  limit(RLIMIT_AS, bytes);
  limit(RLIMIT_DATA, RLIM_INFINITY);
  limit(RLIMIT_STACK, RLIM_INFINITY);  // Deep recursion counts against the memory limit alone.
  // An entry that logs without end must not fill the disk, nor be stopped for it.
  limit(RLIMIT_FSIZE, 1 << 26);
  signal(SIGXFSZ, SIG_IGN);
  const int nothing = open("/dev/null", O_RDWR | O_CLOEXEC);
  dup2(nothing, STDIN_FILENO);
  dup2(nothing, STDOUT_FILENO);
  if (chdir(folder) == 0) execl("./entry", "./entry", socket, nullptr);
  _exit(127);
}

double cpu_seconds(pid_t process) {
  clockid_t clock;
  timespec used = {};
  if (clock_getcpuclockid(process, &clock) == 0) clock_gettime(clock, &used);
  return used.tv_sec + used.tv_nsec / 1e9;
}

bool has_ended(pid_t process) {
  siginfo_t info = {};
  waitid(P_PID, process, &info, WEXITED | WNOHANG | WNOWAIT);
  return info.si_pid;
}

int main(int, char **argv) {
  const char *folder = argv[1], *socket = argv[2];
  const double seconds = atof(argv[3]);
  signal(SIGCHLD, SIG_DFL);
  prctl(PR_SET_CHILD_SUBREAPER, 1);  // Adopt the entry's orphans, so that their CPU time counts.
  const pid_t entry = fork();
  if (entry < 0) return perror("fork"), 1;
  if (entry == 0) become_entry(folder, socket, seconds, atoll(argv[4]));
  setpgid(entry, entry);

  pollfd judge = {STDIN_FILENO, POLLIN, 0};
  while (!has_ended(entry) && cpu_seconds(entry) <= seconds && poll(&judge, 1, 10) <= 0) continue;

  int status;
  kill(-entry, SIGKILL);
  kill(entry, SIGKILL);  // It may have left its group.
  waitpid(entry, &status, 0);
  while (waitpid(-entry, nullptr, 0) > 0) continue;
  shutdown(atoi(socket), SHUT_RDWR);
  const auto erase = [](const char *path, const struct stat *, int, FTW *) { return remove(path); };
  nftw(folder, erase, 8, FTW_DEPTH | FTW_PHYS);

  rusage used;
  getrusage(RUSAGE_CHILDREN, &used);
  const timeval user = used.ru_utime, system = used.ru_stime;
  printf("%d %f %ld\n", WIFSIGNALED(status) ? -WTERMSIG(status) : WEXITSTATUS(status),
         user.tv_sec + system.tv_sec + (user.tv_usec + system.tv_usec) / 1e6, used.ru_maxrss);
}
