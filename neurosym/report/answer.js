document.getElementById("answer").append(drawCase(pool.at(-1)));
