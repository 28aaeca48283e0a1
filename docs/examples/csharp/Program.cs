// A whole game over REST, with a client from openapi-generator. docs/client.md has the commands.
using System;
using System.Threading.Tasks;
using Microsoft.Extensions.DependencyInjection;
using Org.OpenAPITools.Api;
using Org.OpenAPITools.Client;
using Org.OpenAPITools.Extensions;
using Org.OpenAPITools.Model;

var services = new ServiceCollection();
services.AddApi(api => api
    .AddTokens(new BearerToken(Environment.GetEnvironmentVariable("KEY")!))
    // The generated code wants a value for `X-App` too. Beside a credential, Kingdom ignores it.
    .AddTokens(new ApiKeyToken("", ClientUtils.ApiKeyHeader.X_App, prefix: ""))
    .AddApiHttpClients(http => http.BaseAddress = new Uri(Environment.GetEnvironmentVariable("URL")!)));
var provider = services.BuildServiceProvider();
var players = provider.GetRequiredService<IPlayersApi>();
var games = provider.GetRequiredService<IGamesApi>();

await players.PutPlayerAsync("ada", new PlayerInput("Ada"));
var table = new GameInput([new SeatInput(player: "ada"), new SeatInput(bot: BotLevelInput.Easy)]);
var game = (await games.CreateGameAsync(table)).Created()!;

while (KnownStatusValueConverter.FromStringOrDefault(game.Status) != KnownStatus.Finished)
{
    if (game.Legal.Count == 0)
    {
        await Task.Delay(50);
        game = (await games.GetGameAsync(game.Id, xPlayer: "ada")).Ok()!;
        continue;
    }
    var action = game.Turn!.BuildsLeft > 0
        ? new ActionInput(ActionTypeInput.Build, to: game.Legal[0].To[0])
        : new ActionInput(ActionTypeInput.EndTurn);
    var move = new PlayInput([action], game.VarVersion);
    game = (await games.PlayAsync(game.Id, move, xPlayer: "ada")).Ok()!;
}
Console.WriteLine(game.Id);
