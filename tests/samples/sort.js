// Clicks the score column twice, and puts the order after each click in the page's title.
const scoresAfterClick = () => {
  document.querySelectorAll("#students th button")[1].click();
  return [...document.querySelectorAll("#students tbody tr")].map(row => row.cells[1].textContent).join(" ");
};
document.title = scoresAfterClick() + ", then " + scoresAfterClick();
