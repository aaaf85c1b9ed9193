// Shows a result that is being worked out once it is ready, but never while the reader is typing.

const timer = setInterval(async () => {
  const answer = await fetch(`/api${location.pathname}${location.search}`);
  if (answer.status !== 202 && !document.querySelector("#search").value) {
    clearInterval(timer);
    location.reload();
  }
}, 1500);
